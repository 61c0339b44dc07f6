<?xml version="1.0" encoding="UTF-8"?>
<!-- Tagger 1. Its tags and its mistakes are model-written, for illustration only. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
	<text>
		<body>
			<p>
				<s>
					<w lemma="mama" msd="Ncfsn">Mama</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="v" msd="Sl">v</w><S/>
					<w lemma="kuhinja" msd="Ncfsl">kuhinji</w><S/>
					<w lemma="skuhati" msd="Vmep-sf">skuhala</w><S/>
					<w lemma="juha" msd="Ncfsa">juho</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="otrok" msd="Ncmpn">Otroci</w><S/>
					<w lemma="se" msd="Px------y">se</w><S/>
					<w lemma="igrati" msd="Vmpr3p">igrajo</w><S/>
					<w lemma="na" msd="Sl">na</w><S/>
					<w lemma="vrt" msd="Ncmsl">vrtu</w>
					<c>,</c><S/>
					<w lemma="ker" msd="Cs">ker</w><S/>
					<w lemma="sijati" msd="Vmpr3s">sije</w><S/>
					<w lemma="sonce" msd="Ncnsn">sonce</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="vlak" msd="Ncmsn">Vlak</w><S/>
					<w lemma="iz" msd="Sg">iz</w><S/>
					<w lemma="Ljubljana" msd="Npfsg">Ljubljane</w><S/>
					<w lemma="pripeljati" msd="Vmer3s">pripelje</w><S/>
					<w lemma="v" msd="Sa">v</w><S/>
					<w lemma="Maribor" msd="Npmsan">Maribor</w><S/>
					<w lemma="ob" msd="Sl">ob</w><S/>
					<w lemma="osem" msd="Mlc-pl">osmih</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="na" msd="Sl">Na</w><S/>
					<w lemma="miza" msd="Ncfsl">mizi</w><S/>
					<w lemma="ležati" msd="Vmpr3s">leži</w><S/>
					<w lemma="star" msd="Agpfsn">stara</w><S/>
					<w lemma="knjiga" msd="Ncfsn">knjiga</w><S/>
					<w lemma="o" msd="Sl">o</w><S/>
					<w lemma="gora" msd="Ncfpl">gorah</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="sosed" msd="Ncmsn">Sosed</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="kupiti" msd="Vmep-sm">kupil</w><S/>
					<w lemma="nov" msd="Agpmsan">nov</w><S/>
					<w lemma="avto" msd="Ncmsan">avto</w><S/>
					<w lemma="in" msd="Cc">in</w><S/>
					<w lemma="on" msd="Pp3msa--y">ga</w><S/>
					<w lemma="parkirati" msd="Vmbp-sm">parkiral</w><S/>
					<w lemma="pred" msd="Si">pred</w><S/>
					<w lemma="hiša" msd="Ncfsi">hišo</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="gori" msd="Rgp">Gori</w><S/>
					<w lemma="na" msd="Sl">na</w><S/>
					<w lemma="hrib" msd="Ncmsl">hribu</w><S/>
					<w lemma="goreti" msd="Vmpr3s">gori</w><S/>
					<w lemma="ogenj" msd="Ncmsn">ogenj</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="brez" msd="Sg">Brez</w><S/>
					<w lemma="dober" msd="Agpfsg">dobre</w><S/>
					<w lemma="volja" msd="Ncfsg">volje</w><S/>
					<w lemma="biti" msd="Va-r3s-y">ni</w><S/>
					<w lemma="uspeh" msd="Ncmsg">uspeha</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="učiteljica" msd="Ncfsn">Učiteljica</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="učenec" msd="Ncmpd">učencem</w><S/>
					<w lemma="prebrati" msd="Vmep-sf">prebrala</w><S/>
					<w lemma="kratek" msd="Agpfsa">kratko</w><S/>
					<w lemma="zgodba" msd="Ncfsa">zgodbo</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="poleti" msd="Rgp">Poleti</w><S/>
					<w lemma="pogosto" msd="Rgp">pogosto</w><S/>
					<w lemma="hoditi" msd="Vmpr1p">hodimo</w><S/>
					<w lemma="na" msd="Sa">na</w><S/>
					<w lemma="morje" msd="Ncnsa">morje</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="Ana" msd="Npfsn">Ana</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="sestra" msd="Ncfsd">sestri</w><S/>
					<w lemma="poslati" msd="Vmep-sf">poslala</w><S/>
					<w lemma="pismo" msd="Ncnsa">pismo</w><S/>
					<w lemma="iz" msd="Sg">iz</w><S/>
					<w lemma="Koper" msd="Npmsg">Kopra</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="mesto" msd="Ncnsn">Mesto</w><S/>
					<w lemma="imeti" msd="Vmpr3s-n">ima</w><S/>
					<w lemma="lep" msd="Agpmpa">lepe</w><S/>
					<w lemma="trg" msd="Ncmpa">trge</w><S/>
					<w lemma="in" msd="Cc">in</w><S/>
					<w lemma="ozek" msd="Agpfpa">ozke</w><S/>
					<w lemma="ulica" msd="Ncfpa">ulice</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="dež" msd="Ncmsn">Dež</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="padati" msd="Vmpp-sm">padal</w><S/>
					<w lemma="ves" msd="Pg-fsa">vso</w><S/>
					<w lemma="noč" msd="Ncfsn">noč</w>
					<c>,</c><S/>
					<w lemma="zato" msd="Cc">zato</w><S/>
					<w lemma="biti" msd="Va-r3p-n">so</w><S/>
					<w lemma="cesta" msd="Ncfpn">ceste</w><S/>
					<w lemma="moker" msd="Agpfpa">mokre</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="na" msd="Sl">Na</w><S/>
					<w lemma="klop" msd="Ncfsl">klopi</w><S/>
					<w lemma="pod" msd="Si">pod</w><S/>
					<w lemma="lipa" msd="Ncfsi">lipo</w><S/>
					<w lemma="sedeti" msd="Vmpr3s">sedi</w><S/>
					<w lemma="star" msd="Agpmsnn">star</w><S/>
					<w lemma="mož" msd="Ncmsn">mož</w>
					<c>.</c>
				</s>
				<s>
					<w lemma="danes" msd="Rgp">Danes</w><S/>
					<w lemma="biti" msd="Va-r3s-n">je</w><S/>
					<w lemma="hotel" msd="Ncmsn">hotel</w><S/>
					<w lemma="ob" msd="Sl">ob</w><S/>
					<w lemma="jezero" msd="Ncnsl">jezeru</w><S/>
					<w lemma="poln" msd="Agpmsnn">poln</w>
					<c>.</c>
				</s>
			</p>
		</body>
	</text>
</TEI>
